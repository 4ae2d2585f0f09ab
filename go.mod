module github.com/gsim/gsim

go 1.26.8
