shared:
  library: &library
    source: qwen-vl-utils 0.0.14, vision_process.py
    checked: 2027-01-02
  cells: &cells {kind: qwen cells, cap: 16384, least: 4, max_aspect: 200}
  markers: &markers {plus: 2, why: Hosts may also bill the two marker tokens around each image.}
  host-cap: &host-cap >-
    Hosts lower Qwen's cap of 16,384 tokens an image. The low end is Alibaba's reported default, which is unverified.
    Set your host's cap if you know it.

rules:
  - <<: *library
    id: qwen3-vl
    models: 'qwen-?3-vl(-(a?\d+b|plus|flash))*'
    sellers: [aws, novita, huggingface_together]
    levels: {default: {<<: *cells, patch: 32}}
    doubts: [*markers, {formula: {<<: *cells, patch: 32, cap: 2560}, why: *host-cap}]

  - <<: *library
    id: qwen2.5-vl
    models: 'qwen-?2([-p]5)?-vl(-\d+b)?'
    sellers: [fireworks, novita, ovhcloud]
    levels: {default: {<<: *cells, patch: 28}}
    doubts: [*markers, {formula: {<<: *cells, patch: 28, cap: 1280}, why: *host-cap}]
