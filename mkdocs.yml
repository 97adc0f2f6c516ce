site_name: rocwidget
exclude_docs: "*.py"
nav:
  - Using the widget: index.md
  - Your data: data.md
  - API reference: api.md
  - Methods: methods.md
  - Coming from R: from-r.md
  - Performance: performance.md
  - Architecture: architecture.md
theme:
  name: material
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
