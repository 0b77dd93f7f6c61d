version: "2"
linters:
  default: standard
  enable: [errorlint, misspell, nilerr, unconvert, unparam, wastedassign]
  settings:
    staticcheck:
      # The defaults, without the advice to leave an embedded field out of a selector, which often hides whose method it is.
      checks: [all, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022, -QF1008]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
