# Syncs the book with its DokuWiki twice an hour, and commits what arrives.
# It rests until the wiki is named. In the repository's settings, under Secrets and variables > Actions, add
#   the variable REGELWERK_WIKI_URL, and
#   the secrets REGELWERK_WIKI_USER and REGELWERK_WIKI_PASSWORD, or else REGELWERK_WIKI_TOKEN.
name: wiki-sync

on:
  schedule:
    - cron: "7,37 * * * *"
  workflow_dispatch:

# Two runs at once would start from the same sync state. A run that has begun is never cancelled for a later one.
concurrency:
  group: wiki-sync
  cancel-in-progress: false

permissions:
  contents: write
  actions: write

jobs:
  sync:
    if: vars.REGELWERK_WIKI_URL != ''
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      # The newest commit of the default branch, since a run that had to wait needs the state of the one before it.
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.event.repository.default_branch }}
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
      - id: sync
        run: exec regelwerk wiki sync
        env:
          REGELWERK_WIKI_URL: ${{ vars.REGELWERK_WIKI_URL }}
          REGELWERK_WIKI_USER: ${{ secrets.REGELWERK_WIKI_USER }}
          REGELWERK_WIKI_PASSWORD: ${{ secrets.REGELWERK_WIKI_PASSWORD }}
          REGELWERK_WIKI_TOKEN: ${{ secrets.REGELWERK_WIKI_TOKEN }}
      # Also after an error, since the wiki has moved on and the sync state must follow it.
      - id: commit
        name: Commit the pages and the sync state
        if: always() && steps.sync.outcome != 'skipped'
        run: |
          git add --all
          if [ -d wiki-sync ]; then git add --force wiki-sync; fi
          if git diff --cached --quiet; then exit 0; fi
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git commit --message "Sync with the wiki"
          git push || { git pull --rebase && git push; }
          echo "pushed=true" >> "$GITHUB_OUTPUT"
      # A workflow's own commits start no other workflow.
      - name: Publish the site
        if: steps.commit.outputs.pushed && hashFiles('.github/workflows/regelwerk.yml')
        run: gh workflow run regelwerk.yml
        env:
          GH_TOKEN: ${{ github.token }}
