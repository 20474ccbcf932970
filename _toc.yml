format: jb-book
defaults:
  numbered: 1 # "Theorem 3.1" and "(3.2)" are the book's; plain numbers are the paper's
root: book/index
parts:
  - caption: Start
    chapters:
      - file: book/setting
      - file: book/quickstart
  - caption: Theory
    chapters:
      - file: book/ois_risk
      - file: book/pu_risk
      - file: book/weights
      - file: book/liois_risk
      - file: book/guarantees
      - file: book/class_prior
  - caption: Experiments
    chapters:
      - file: book/synthetic
      - file: book/benchmarks
      - file: book/pu_and_noise
      - file: book/sensitivity
      - file: book/gap
      - file: book/bug_detection
      - file: book/history
      - file: book/verdict
  - caption: Beyond the paper
    chapters:
      - file: book/auto
      - file: book/field
      - file: book/count
      - file: book/judging
      - file: book/two_sided
      - file: book/speed
  - caption: Reference
    chapters:
      - file: book/own_table
      - file: book/files
      - file: book/methods
      - file: book/data
      - file: book/notation
      - file: book/api
      - file: book/rerunning
      - file: book/contributing
      - file: book/bibliography
