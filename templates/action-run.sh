#!/usr/bin/env bash
# The GitHub Action's run of cst. Inputs come as variables, so that none is ever read as shell.
set -eu

flags=(--json)
for name in issue batch shard jobs name base composition model max-cost max-time max-iterations; do
  variable=INPUT_$(tr 'a-z-' 'A-Z_' <<<"$name")
  if [ -n "${!variable:-}" ]; then flags+=("--$name=${!variable}"); fi
done
while IFS= read -r check; do
  if [[ $check =~ [^[:space:]] ]]; then flags+=("--check=$check"); fi
done <<<"${INPUT_CHECKS:-}"
if [ -n "${INPUT_TASK:-}" ]; then flags+=(--task-file=-); fi
if [ "${INPUT_PR:-}" = true ]; then flags+=(--pr); fi
if [ "${INPUT_ALLOW_EXTRA_USAGE:-}" = true ]; then flags+=(--allow-extra-usage); fi

if [ -n "${INPUT_LOAD:-}" ]; then cst compose load --trust -- "$INPUT_LOAD"; fi
# In this shell's place, so that a cancelled job's signal reaches cst, which then pauses.
exec cst compose "${flags[@]}" <<<"${INPUT_TASK:-}" >"$RESULTS/receipts.json"
