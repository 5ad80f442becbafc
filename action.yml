name: ebsmith
description: Diff the easyconfigs of a pull request against their nearest neighbours, lint them, and comment.
branding:
  icon: git-pull-request
  color: blue

inputs:
  review:
    description: Whether to review a pull request. Without that the Action only builds the program and fills the cache.
    default: 'true'
  token:
    description: Token that reads the repository and writes the comment and the labels.
    default: ${{ github.token }}
  author:
    description: Login that the token writes as. Needed only for a GitHub App's token, as in my-app[bot].
    default: ''
  path:
    description: Folder of the checkout. It may be shallow, and of any branch.
    default: .
  pr:
    description: Number of the pull request. After another workflow's run, it is looked up.
    default: ${{ github.event.pull_request.number }}
  base:
    description: Branch that the pull request is to be merged into.
    default: ${{ github.event.pull_request.base.ref }}
  robot:
    description: Further easyconfig trees, separated by colons. Relative ones start at the checkout.
    default: ''
  order:
    description: Which neighbours to show, nearest or newest.
    default: nearest
  comment:
    description: Whether to keep a comment on the pull request.
    default: 'true'
  labels:
    description: Whether to set labels.
    default: 'true'
  annotate:
    description: Whether to annotate lint findings.
    default: 'true'
  only-new:
    description: Whether to count and annotate only findings that the files did not have before. By default the settings decide.
    default: ''
  fail-on-error:
    description: Whether a lint error fails the job, once all is posted.
    default: 'false'

outputs:
  comment:
    description: What became of the comment. One of created, updated, unchanged, deleted, none and skipped.
    value: ${{ steps.review.outputs.comment || 'skipped' }}
  labels:
    description: The labels that hold, as a JSON array.
    value: ${{ steps.review.outputs.labels || '[]' }}
  errors:
    description: Number of lint errors.
    value: ${{ steps.review.outputs.errors || '0' }}
  warnings:
    description: Number of lint warnings.
    value: ${{ steps.review.outputs.warnings || '0' }}
  binary:
    description: Path of the ebsmith program, for later steps.
    value: ${{ steps.source.outputs.binary }}

# Every value reaches the scripts through the environment, so none is ever read as shell code.
runs:
  using: composite
  steps:
    # hashFiles() sees only the workspace, and an action lies outside it.
    - name: Identify the source of ebsmith
      id: source
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        hash=$(find go.mod go.sum cmd easyconfig checksum templates -type f -print0 | LC_ALL=C sort -z |
          xargs -0 git hash-object --no-filters | git hash-object --stdin)
        {
          echo "key=ebsmith-$RUNNER_OS-$RUNNER_ARCH-$hash"
          echo "binary=$RUNNER_TEMP/ebsmith-bin/ebsmith"
        } >> "$GITHUB_OUTPUT"

    - name: Restore ebsmith from the cache
      id: cache
      uses: actions/cache/restore@v6
      with:
        path: ${{ steps.source.outputs.binary }}
        key: ${{ steps.source.outputs.key }}

    - name: Set up Go
      if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@v7
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - name: Build ebsmith
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        BINARY: ${{ steps.source.outputs.binary }}
        CGO_ENABLED: '0'
        GOWORK: 'off'
      run: go build -buildvcs=false -o "$BINARY" ./cmd/ebsmith

    # The save comes at once, as one at the end is skipped when a lint error fails the job.
    # GitHub lets the events that run a fork's request with the default branch's rights only read the cache.
    - name: Save ebsmith to the cache
      if: >-
        steps.cache.outputs.cache-hit != 'true' && github.event_name != 'workflow_run' &&
        github.event_name != 'pull_request_target' && github.event_name != 'issue_comment'
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.source.outputs.binary }}
        key: ${{ steps.source.outputs.key }}

    # Nothing that the other run made is read: GitHub names the commit, and its API the pull request.
    - name: Find the pull request of the run
      id: find
      if: inputs.review == 'true' && inputs.pr == '' && github.event_name == 'workflow_run'
      shell: bash
      env:
        BINARY: ${{ steps.source.outputs.binary }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: '"$BINARY" pr find'

    # The commits are fetched, never checked out: ebsmith reads them from git's objects.
    - name: Fetch the pull request and its base
      if: inputs.review == 'true' && steps.find.outputs.pr != '0'
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        TOKEN: ${{ inputs.token }}
        PR: ${{ inputs.pr || steps.find.outputs.pr }}
        BASE: ${{ inputs.base || steps.find.outputs.base }}
      run: |
        if [[ ! $PR =~ ^[0-9]+$ || -z $BASE ]]; then
          echo "::error::This event has no pull request. Use pull_request or workflow_run, or set the inputs pr and base."
          exit 2
        fi
        if ! shallow=$(git rev-parse --is-shallow-repository); then
          echo "::error::There is no checkout. Run actions/checkout first, and set the input path to its folder."
          exit 2
        fi
        options=(--quiet --no-tags --no-recurse-submodules)
        if [[ $shallow == true ]]; then options+=(--unshallow); fi
        # The empty value drops the header that actions/checkout may have left; GitHub refuses two.
        key="http.$GITHUB_SERVER_URL/.extraheader"
        credentials=$(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')
        GIT_CONFIG_COUNT=2 GIT_CONFIG_KEY_0=$key GIT_CONFIG_VALUE_0='' \
          GIT_CONFIG_KEY_1=$key GIT_CONFIG_VALUE_1="Authorization: Basic $credentials" \
          git fetch "${options[@]}" origin "+refs/heads/$BASE:refs/remotes/origin/$BASE" "+refs/pull/$PR/head:refs/ebsmith/head"

    - name: Review the pull request
      id: review
      if: inputs.review == 'true' && steps.find.outputs.pr != '0'
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        BINARY: ${{ steps.source.outputs.binary }}
        GITHUB_TOKEN: ${{ inputs.token }}
        AUTHOR: ${{ inputs.author }}
        PR: ${{ inputs.pr || steps.find.outputs.pr }}
        BASE: ${{ inputs.base || steps.find.outputs.base }}
        ROBOT: ${{ inputs.robot }}
        ORDER: ${{ inputs.order }}
        COMMENT: ${{ inputs.comment }}
        LABELS: ${{ inputs.labels }}
        ANNOTATE: ${{ inputs.annotate }}
        ONLY_NEW: ${{ inputs.only-new }}
      run: |
        "$BINARY" pr comment --pr="$PR" --base="origin/$BASE" --head=refs/ebsmith/head --order="$ORDER" \
          --comment="$COMMENT" --labels="$LABELS" --annotate="$ANNOTATE" \
          ${AUTHOR:+"--author=$AUTHOR"} ${ROBOT:+"--robot=$ROBOT"} ${ONLY_NEW:+"--only-new=$ONLY_NEW"}

    - name: Fail on lint errors
      if: inputs.fail-on-error == 'true' && steps.review.outputs.errors != '0' && steps.review.outputs.errors != ''
      shell: bash
      run: |
        echo "::error::The pull request has lint errors. The job summary lists them."
        exit 1
