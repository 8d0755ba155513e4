version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - wastedassign
  settings:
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
    gocritic:
      disabled-checks:
        - dupSubExpr # x-x tests for infinity and NaN, and cgo's own code trips it
        - dupImport # so does cgo's
        - underef
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
