packages:
  - packages/*
  - binaries/*

allowBuilds:
  esbuild: true
  node: true
  # Its binaries come as packages. The script would only compile one where there is none.
  koffi: false
  protobufjs: false
  # Its script only clears macOS's quarantine, which a download by a package manager does not set.
  webgpu: false
