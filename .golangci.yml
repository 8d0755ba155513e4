version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocritic
    - lll
    - misspell
    - nolintlint
    - revive
    - unconvert
    - wastedassign
  settings:
    lll:
      line-length: 140
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: context-as-argument
        - name: error-strings
        - name: indent-error-flow
        - name: receiver-naming
        - name: unreachable-code
        - name: var-naming
    misspell:
      ignore-rules:
        - doub # part of SQLite's rule for REAL affinity
    gocritic:
      disabled-checks:
        - dupSubExpr # x-x tests for infinity and NaN
        - underef # cgo's own code trips it
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
