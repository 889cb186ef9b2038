# conda env create -f environment.yml; conda activate wordle-course; wordle-course start
name: wordle-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - pip
  - pip:
      - -e .
