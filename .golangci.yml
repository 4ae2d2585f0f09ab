version: "2"
linters:
  default: standard
  enable: [copyloopvar, errorlint, gocritic, intrange, misspell, modernize, nilerr, revive, unconvert, unparam, usetesting, wastedassign]
  exclusions:
    presets: [std-error-handling]
    rules:
      # avo programs read like assembly only with its dot imports.
      - {path: _generate/, text: dot imports}
  settings:
    misspell:
      ignore-rules: [hets]
formatters:
  enable: [gofmt, goimports]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
