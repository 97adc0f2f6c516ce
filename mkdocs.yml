# Read by Zensical.
site_name: rocwidget
exclude_docs: "*.py"
nav:
  - Start here: index.md
  - Diagnostic studies: diagnostic.md
  - Prediction studies: prediction.md
  - The widget: widget.md
  - Your data: data.md
  - Figures, tables and reports: figures.md
  - Gallery: gallery.md
  - Glossary: glossary.md
  - Methods: methods.md
  - API reference: api.md
  - Coming from R: from-r.md
  - Performance: performance.md
  - Architecture: architecture.md
theme:
  font: false
markdown_extensions: [pymdownx.superfences]
validation:
  anchors: warn
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            heading_level: 3
            merge_init_into_class: false
            members_order: source
            separate_signature: true
            show_bases: false
            show_root_full_path: false
            show_root_heading: true
            show_source: false
