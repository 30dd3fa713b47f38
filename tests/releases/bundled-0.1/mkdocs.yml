site_name: Regelwerk
docs_dir: rules
theme:
  name: material
  language: de
plugins:
  - regelwerk:
      games: [faint, sturm, umgekehrte_initiative]
      glossary: spielregeln/glossar.md
