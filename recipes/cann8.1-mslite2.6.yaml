description: MindSpore Lite 2.6.0rc1 with converter_lite on CANN 8.1.RC1
platforms: [linux/arm64]
cann: 8.1.RC1
mindspore_lite: 2.6.0rc1
chips: [910b, "910", 310p]
drivers: [25.0.rc1.1, 24.1.rc2]
evidence:
  paired: Huawei pairs the full MindSpore of this number with this CANN (PyPI:ascend-deployer==26.0.0). That Lite follows it is not confirmed.
  notes:
    - The addresses of the wheel and the converter are second-hand, and both are trusted on first use. `envtool cache add` takes your own copies.
