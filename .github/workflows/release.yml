# Releases the version in package.json: it tags the default branch together with the Action's bundle.
name: Release
on: workflow_dispatch
permissions:
  contents: write
concurrency: release
jobs:
  release:
    if: github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          # The script needs the tags, to refuse a version that is already released.
          fetch-depth: 0
      - run: npm ci --ignore-scripts
      - name: Tag and push
        shell: bash
        run: |
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          node scripts/release.mjs | xargs --no-run-if-empty git push --atomic origin
