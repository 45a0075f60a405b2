# `./dev docs` copies the pages, and the files that they link to, into `docs_dir` as they lie in the repository.
site_name: pinochle-ai
docs_dir: build/site-source
site_dir: build/site
use_directory_urls: false
strict: true
validation: {omitted_files: warn, unrecognized_links: warn, absolute_links: warn, anchors: warn}
not_in_nav: |
  /experiments/
  /tests/
hooks: [docs/agent_options.py]
theme:
  name: material
  font: false
  features: [navigation.sections, content.code.copy]
markdown_extensions: [attr_list, mkdocs-click, pymdownx.highlight, pymdownx.superfences, {toc: {toc_depth: 2}}]
plugins:
  - search
  - mkdocs-jupyter: {include: ["*.ipynb"], include_requirejs: false, custom_mathjax_url: " ", cache: false}
  - mkdocstrings:
      handlers:
        python:
          paths: [bindings]
          options:
            heading_level: 3
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            separate_signature: true
            merge_init_into_class: true
            members_order: alphabetical
            filters: ["!^_"]
            docstring_options: {warn_missing_types: false, warn_unknown_params: true}
nav:
  - README.md
  - docs/tutorial.md
  - Notebooks:
      - docs/notebooks/class-tournament.ipynb
      - docs/notebooks/strategy-question.ipynb
      - docs/notebooks/search-idea.ipynb
  - Tasks:
      - docs/tasks/install.md
      - docs/tasks/own-agent.md
      - docs/tasks/tournaments.md
      - docs/tasks/compare.md
      - docs/tasks/engines.md
      - docs/tasks/table.md
      - docs/tasks/analysis.md
      - docs/tasks/questions.md
      - docs/tasks/own-search.md
      - docs/tasks/self-play.md
      - docs/tasks/environments.md
      - docs/tasks/train.md
      - docs/tasks/cpp.md
  - Explanations:
      - docs/explanations/search.md
      - docs/explanations/networks.md
      - docs/explanations/statistics.md
      - docs/explanations/strength.md
      - docs/explanations/performance.md
      - docs/explanations/strategy.md
  - Reference:
      - docs/reference/python.md
      - docs/reference/commands.md
      - docs/reference/agents.md
      - docs/reference/rules.md
      - docs/reference/notation.md
      - docs/reference/formats.md
      - docs/reference/glossary.md
  - Project:
      - CHANGELOG.md
      - CONTRIBUTING.md
