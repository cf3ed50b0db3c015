# torch_npu on x86_64 requires torch's +cpu build, which PyPI does not serve. Its requirements are taken from
# PyPI's aarch64 wheel of the same release, which is a CPU build too.
- name: torch
  version: 2.1.0+cpu
  requires: [filelock, typing-extensions, sympy, networkx, jinja2, fsspec]
  source: PyPI:torch==2.1.0
- name: torch
  version: 2.2.0+cpu
  requires: [filelock, "typing-extensions>=4.8.0", sympy, networkx, jinja2, fsspec]
  source: PyPI:torch==2.2.0
- name: torch
  version: 2.3.1+cpu
  requires: [filelock, "typing-extensions>=4.8.0", sympy, networkx, jinja2, fsspec, "mkl<=2021.4.0,>=2021.1.1; platform_system == 'Windows'"]
  source: PyPI:torch==2.3.1
- name: torch
  version: 2.4.0+cpu
  requires: [filelock, "typing-extensions>=4.8.0", sympy, networkx, jinja2, fsspec]
  source: PyPI:torch==2.4.0
- name: torch
  version: 2.5.1+cpu
  requires: [filelock, "typing-extensions>=4.8.0", networkx, jinja2, fsspec, "sympy==1.12.1; python_version == '3.8'", "setuptools; python_version >= '3.12'", "sympy==1.13.1; python_version >= '3.9'"]
  source: PyPI:torch==2.5.1
- name: torch
  version: 2.6.0+cpu
  requires: [filelock, "typing-extensions>=4.10.0", "setuptools; python_version >= '3.12'", "sympy==1.13.1; python_version >= '3.9'", networkx, jinja2, fsspec]
  source: PyPI:torch==2.6.0
- name: torch
  version: 2.7.1+cpu
  requires: [filelock, "typing-extensions>=4.10.0", "setuptools; python_version >= '3.12'", "sympy>=1.13.3", networkx, jinja2, fsspec]
  source: PyPI:torch==2.7.1
- name: torch
  version: 2.8.0+cpu
  requires: [filelock, "typing-extensions>=4.10.0", "setuptools; python_version >= '3.12'", "sympy>=1.13.3", networkx, jinja2, fsspec]
  source: PyPI:torch==2.8.0
- name: torch
  version: 2.9.0+cpu
  requires: [filelock, "typing-extensions>=4.10.0", "setuptools; python_version >= '3.12'", "sympy>=1.13.3", "networkx>=2.5.1", jinja2, "fsspec>=0.8.5"]
  source: PyPI:torch==2.9.0
- name: torch
  version: 2.10.0+cpu
  requires: [filelock, "typing-extensions>=4.10.0", "setuptools; python_version >= '3.12'", "sympy>=1.13.3", "networkx>=2.5.1", jinja2, "fsspec>=0.8.5"]
  source: PyPI:torch==2.10.0
- name: torchvision
  version: 0.16.0+cpu
  requires: [numpy, requests, "torch==2.1.0", "pillow!=8.3.*,>=5.3.0"]
  source: PyPI:torchvision==0.16.0
- name: mindspore-lite
  version: 2.6.0rc1
  requires: [numpy]
  source: PyPI:mindspore-lite==2.0.0; not confirmed for this release
