name: cst
description: Turn a task, an issue or a batch into verified branches, with the evidence and the cost
branding:
  icon: check-circle
  color: green

inputs:
  task:
    description: What to do. It is passed as data, so it may come from an issue or a comment
  issue:
    description: The issue to make the task, by number or URL
  batch:
    description: A Markdown checklist or a YAML file of tasks
  shard:
    description: With batch, the part to run, as I/N
  jobs:
    description: With batch, how many tasks work at once
  name:
    description: Names the run and its branch, or goes before the name of each task of a batch
  base:
    description: The commit to start from, if not the checkout's
  checks:
    description: Commands that must pass, one on each line, in place of the configured or detected ones
  composition:
    description: The steps to run, by name or as a YAML file
  model:
    description: The model for every role, in place of the routed one
  max-cost:
    description: US dollars for the run, or for all shards of the batch together
  max-time:
    description: The time after which cst pauses, such as 2h. Keep it below the job's timeout
  max-iterations:
    description: Rounds of develop, check and review for each task
  pr:
    description: Whether to push each finished branch and open a draft pull request
    default: "false"
  allow-extra-usage:
    description: Whether to go on when a subscription starts on paid extra usage
    default: "false"
  load:
    description: A folder of saved runs from an earlier job of yours, for a batch to go on from. They are trusted
  working-directory:
    description: The checkout to work in
    default: .

outputs:
  outcome:
    description: verified, done, failed, paused or blocked; for a batch, the worst
    value: ${{ steps.report.outputs.outcome }}
  cost-usd:
    description: What the tasks have cost
    value: ${{ steps.report.outputs.cost-usd }}
  unfinished:
    description: How many tasks are neither verified nor done
    value: ${{ steps.report.outputs.unfinished }}
  run:
    description: For one task, its run
    value: ${{ steps.report.outputs.run }}
  branch:
    description: For one task, its branch
    value: ${{ steps.report.outputs.branch }}
  commit:
    description: For one task, its last commit
    value: ${{ steps.report.outputs.commit }}
  pull-request:
    description: For one task, its pull request's address
    value: ${{ steps.report.outputs.pull-request }}
  results:
    description: The folder with receipts.json and a saved file for each run. Keep it as an artifact
    value: ${{ steps.install.outputs.results }}

runs:
  using: composite
  steps:
    - id: install
      name: Install cst
      shell: bash
      env:
        CST_DISPOSABLE_RUNNER: ${{ runner.environment == 'github-hosted' }}
      run: |
        sh "$GITHUB_ACTION_PATH/templates/install.sh" "$RUNNER_TEMP/cst-bin"
        echo "$RUNNER_TEMP/cst-bin" >>"$GITHUB_PATH"
        echo "results=$(mktemp -d "$RUNNER_TEMP/cst-results.XXXXXX")" >>"$GITHUB_OUTPUT"

    - name: Run cst
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        RESULTS: ${{ steps.install.outputs.results }}
        INPUT_TASK: ${{ inputs.task }}
        INPUT_ISSUE: ${{ inputs.issue }}
        INPUT_BATCH: ${{ inputs.batch }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_JOBS: ${{ inputs.jobs }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_CHECKS: ${{ inputs.checks }}
        INPUT_COMPOSITION: ${{ inputs.composition }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_MAX_COST: ${{ inputs.max-cost }}
        INPUT_MAX_TIME: ${{ inputs.max-time }}
        INPUT_MAX_ITERATIONS: ${{ inputs.max-iterations }}
        INPUT_PR: ${{ inputs.pr }}
        INPUT_ALLOW_EXTRA_USAGE: ${{ inputs.allow-extra-usage }}
        INPUT_LOAD: ${{ inputs.load }}
      run: exec bash "$GITHUB_ACTION_PATH/templates/action-run.sh"

    - name: Save the runs
      if: always() && steps.install.outputs.results != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        RESULTS: ${{ steps.install.outputs.results }}
      run: cst compose save --all --out "$RESULTS"

    - id: report
      name: Report
      if: always() && steps.install.outputs.results != ''
      shell: bash
      env:
        RESULTS: ${{ steps.install.outputs.results }}
      # The outcome has already decided the step above; only a report that cannot be made fails this one.
      run: cst compose join "$RESULTS" --partial --github || [ $? != 2 ]
