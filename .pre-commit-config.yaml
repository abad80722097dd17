# The hooks use the environment that is active: activate the one that has opgen installed.
repos:
  - repo: local
    hooks:
      - id: opgen-check
        name: opgen check
        entry: python -m opgen check
        language: system
        pass_filenames: false
        always_run: true # a commit that only deletes a file has none to match
      - id: ruff-check
        name: ruff check
        entry: python -m ruff check --force-exclude
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: python -m ruff format --force-exclude
        language: system
        types: [python]
