- id: regelwerk-check
  name: regelwerk check
  description: Check the rulebook's links, tables, proposals and examples.
  entry: regelwerk
  args: [check]
  language: python
  pass_filenames: false
  always_run: true
