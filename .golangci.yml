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
    rules:
      # The interfaces in internal/device describe these methods.
      - linters: [revive]
        path: internal/(device/cpu|cuda/)
        text: "exported method (CPU|Device|Factor)\\."

formatters:
  enable: [gofmt]
  exclusions:
    paths: [node_modules]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
