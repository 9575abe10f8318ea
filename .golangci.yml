version: "2"

run:
  allow-serial-runners: true # wait for another run, as opposed to failing

linters:
  default: standard
  enable: [revive, gocritic, errorlint, unconvert, unparam, misspell]
  exclusions:
    # Closing a file that was only read, and printing to a terminal, have no error worth handling.
    presets: [std-error-handling]
    paths: [node_modules]

formatters:
  enable: [gofmt]
  exclusions:
    paths: [node_modules]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
