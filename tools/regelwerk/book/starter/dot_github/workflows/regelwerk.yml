# Checks every pull request, and publishes the default branch to GitHub Pages.
# Once, in the repository's settings: Pages > Source > GitHub Actions.
name: regelwerk

on:
  pull_request:
  push:
    branches: [main, master]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - name: Install regelwerk
        run: |
          if ! grep -q '^regelwerk' requirements.txt; then
            echo "::error file=requirements.txt::Say here where regelwerk is installed from."
            exit 1
          fi
          pip install -r requirements.txt
      - run: regelwerk check --format github
      - run: regelwerk build
      - uses: actions/upload-pages-artifact@v5
        with:
          path: build/site

  publish:
    if: github.event_name != 'pull_request' && github.ref_name == github.event.repository.default_branch
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
