format: jb-book
defaults:
  numbered: 1 # "Theorem 3.1" and "(3.2)" are the book's; plain numbers are the paper's
root: book/index
parts:
  # The first half needs nothing from the second. book.css draws a rule above parts 5 and 7.
  - caption: "The reproduction: start"
    chapters:
      - file: book/setting
      - file: book/quickstart
  - caption: "The reproduction: theory"
    chapters:
      - file: book/ois_risk
      - file: book/pu_risk
      - file: book/weights
      - file: book/liois_risk
      - file: book/guarantees
      - file: book/class_prior
  - caption: "The reproduction: experiments"
    chapters:
      - file: book/synthetic
      - file: book/benchmarks
      - file: book/threshold
      - file: book/pu_and_noise
      - file: book/sensitivity
      - file: book/gap
      - file: book/bug_detection
      - file: book/versions
      - file: book/verdict
  - caption: "The reproduction: appendices"
    chapters:
      - file: book/compare
      - file: book/two_sided
      - file: book/methods
      - file: book/notation
      - file: book/rerunning

  - caption: "The tool: how to use it"
    chapters:
      - file: book/own_table
      - file: book/files
      - file: book/history
  - caption: "The tool: why it works"
    chapters:
      - file: book/auto
      - file: book/auto_benchmarks
      - file: book/field
      - file: book/count
      - file: book/judging
      - file: book/false_yes

  - caption: Reference for both
    chapters:
      - file: book/data
      - file: book/speed
      - file: book/api
      - file: book/contributing
      - file: book/bibliography
