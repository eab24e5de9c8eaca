<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-stowage+json">
    <comment>Stowage document, plan, script or lesson</comment>
    <sub-class-of type="application/json"/>
    <icon name="stowage"/>
    <glob pattern="*.stowage.json"/>
    <magic priority="60"><match type="string" offset="0:16" value="&quot;format&quot;: &quot;stowage"/></magic>
  </mime-type>
  <mime-type type="application/x-executorch">
    <comment>ExecuTorch program</comment>
    <glob pattern="*.pte"/>
  </mime-type>
  <mime-type type="application/x-tflite">
    <comment>TensorFlow Lite model</comment>
    <glob pattern="*.tflite"/>
    <magic><match type="string" offset="4" value="TFL3"/></magic>
  </mime-type>
  <mime-type type="application/x-onnx">
    <comment>ONNX model</comment>
    <glob pattern="*.onnx"/>
  </mime-type>
  <mime-type type="application/x-pytorch-memory-snapshot">
    <comment>PyTorch memory snapshot</comment>
    <glob pattern="*snapshot*.pickle"/>
    <magic><match type="string" offset="0:24" value="segments"><match type="string" offset="0" value="\x80"/></match></magic>
  </mime-type>
</mime-info>
