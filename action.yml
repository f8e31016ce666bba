name: Reviewgraph
description: Asks the right people to review each pull request, and says why.
branding:
  icon: users
  color: blue

inputs:
  token:
    description: Reads the repository and requests reviewers. Only a stronger one than the default can read teams.
    default: ${{ github.token }}
  dry-run:
    description: With true, the job summary says what would be done, and nothing is.
    default: "false"

outputs:
  reviewers:
    description: The logins that this run picked, as a JSON array.
    value: ${{ steps.run.outputs.reviewers }}
  team-reviewers:
    description: The slugs of the teams that this run picked, as a JSON array.
    value: ${{ steps.run.outputs.team-reviewers }}

runs:
  using: composite
  steps:
    # Only history is cached. Code from a cache would run with a token that can write.
    - name: Install
      shell: bash
      run: node "$GITHUB_ACTION_PATH/scripts/install-action.mjs" "$RUNNER_TEMP/reviewgraph"

    # Organisations that require pinned actions refuse a tag, even inside a composite action.
    - name: Restore the history
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/reviewgraph-cache
        key: reviewgraph-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: reviewgraph-

    - name: Pick reviewers
      id: run
      shell: bash
      run: node "$RUNNER_TEMP/reviewgraph/bundle/main.mjs"
      env:
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_DRY_RUN: ${{ inputs.dry-run }}
        XDG_CACHE_HOME: ${{ runner.temp }}/reviewgraph-cache

    # Runs for pull requests and comments may restore the default branch's cache, but not save it.
    - name: Save the history
      if: ${{ !cancelled() && contains(fromJSON('["schedule", "workflow_dispatch", "push"]'), github.event_name) }}
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/reviewgraph-cache
        key: reviewgraph-${{ github.run_id }}-${{ github.run_attempt }}
