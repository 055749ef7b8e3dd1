# For `--sdm conda`: the libraries that the steps need, at the versions in requirements.txt.
# The steps themselves come from the Clausewise that started the run.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - annotated-types==0.9.0
      - filelock==4.7.0
      - isal==1.9.1
      - jinja2==3.1.6
      - llvmlite==0.50.0
      - matplotlib==3.11.2
      - msgspec==0.23.0
      - numba==0.68.1
      - numpy==2.4.6
      - openpyxl==3.1.5
      - pandas==3.1.2
      - platformdirs==4.16.0
      - pooch==1.9.0
      - psutil==7.2.2
      - pyarrow==27.0.0
      - pydantic==2.14.4
      - pyyaml==6.0.5
      - regex==2026.12.32
      - rich==15.0.0
      - sacrebleu==2.6.0
      - scikit-learn==1.9.1
      - scipy==1.17.1
      - threadpoolctl==3.8.0
      - xopen==2.1.0
