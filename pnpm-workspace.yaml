packages:
  - packages/*

allowBuilds:
  esbuild: true
  node: true
  # Its binaries come as packages. The script would only compile one where there is none.
  koffi: false
  protobufjs: false
