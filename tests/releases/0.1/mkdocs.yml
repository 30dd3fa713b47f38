site_name: Mein Regelwerk
docs_dir: rules
theme:
  name: material
  language: de
plugins:
  - regelwerk
