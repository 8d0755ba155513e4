module github.com/tickbase/tickbase

go 1.26
