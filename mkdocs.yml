site_name: speclint
site_description: Finds tests that cannot catch a bug and agent skills that will not work.
theme:
  name: readthedocs
markdown_extensions:
  - pymdownx.highlight:
      use_pygments: true # it alone shows a block's `title`, which names an example's file
  - pymdownx.superfences
  - toc:
      permalink: true
strict: true
validation:
  absolute_links: warn
  anchors: warn
  unrecognized_links: warn
