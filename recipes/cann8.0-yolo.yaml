description: Ultralytics YOLO on PyTorch 2.1 and CANN 8.0.0
extends: cann8.0-torch2.1
torchvision: 0.16.0
pip: [ultralytics==8.3.40]
apt: [libgl1, libglib2.0-0]
expected_fallbacks: ["torchvision::nms"]
evidence:
  paired: Huawei released CANN, torch and torch_npu together (https://github.com/Ascend/pytorch/blob/031eec5ca64b/COMPATIBILITY.md). No vendor pairs ultralytics with them.
  notes:
    - On x86_64, torchvision's +cpu wheel has no digest here, and is trusted on first use.
