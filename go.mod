module cmend

go 1.26.0
