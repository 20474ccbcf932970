title: Learning from Incomplete and Inaccurate Supervision
author: The liois developers
copyright: "2026"

only_build_toc_files: true
exclude_patterns: [".*", ".*/**", "_build", "build", "book/text", "book/notebooks", "liois", "tests"]
bibtex_bibfiles: [book/references.bib]

# The build shows the stored outputs, which nbval checks. `make book` executes a copy first.
execute:
  execute_notebooks: "off"

parse:
  myst_enable_extensions: [amsmath, dollarmath, colon_fence]

sphinx:
  recursive_update: true # keep the theme options that Jupyter Book sets
  local_extensions: { book_site: book/tools }
  config:
    # In full, to leave out Thebe, which Jupyter Book adds twice and no page uses.
    extensions:
      - sphinx_togglebutton
      - sphinx_copybutton
      - myst_nb
      - jupyter_book
      - sphinx_comments
      - sphinx_external_toc
      - sphinx_design
      - sphinx_book_theme
      - sphinx.ext.autodoc
      - sphinx.ext.githubpages
      - sphinx.ext.mathjax
      - sphinx-mathjax-offline
      - numpydoc
      - sphinx_exercise
      - sphinx_proof
      - sphinxcontrib.bibtex
      - book_site
    # Templates and outputs are not for pasting.
    copybutton_selector: "div:not(.highlight-text, .output) > div.highlight pre"
    bibtex_reference_style: author_year
    bibtex_default_style: plain
    smartquotes: false # it would curl the quotes of parameter values
    nb_render_markdown_format: myst # computed Markdown may hold tables and references
    autodoc_typehints: none # the docstrings give the types
    autodoc_member_order: bysource
    autodoc_default_options:
      # scikit-learn generates these methods, with references into its own documentation.
      exclude-members: set_fit_request,set_score_request,set_predict_request,set_transform_request,set_split_request
    numpydoc_show_class_members: false
    mathjax3_config:
      tex:
        packages: { "[-]": [noundefined] } # an unknown macro must fail the page check
    html_static_path: [book/static]
    html_css_files: [book.css]
    html_js_files: [book.js]
    html_favicon: book/static/favicon.svg
    html_copy_source: false # the downloads are the readers' notebooks
    html_context: { default_mode: auto }
    html_theme_options:
      navbar_persistent: [] # the sidebar already has a search bar
