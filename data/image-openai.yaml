# OpenAI and Azure OpenAI. `default` is the level that `auto` means.
shared:
  guide: &guide
    source: https://developers.openai.com/api/docs/guides/images-vision
    checked: 2027-01-02
    sellers: [openai]
  tiles: &tiles {kind: tiles, tile: 512, long_side: 2048, short_side: 768}
  patches: &patches {kind: openai patches, patch: 32, refused_over: 30000, long_side: 2048, multiplier: "1.2"}
  low: &low {<<: *patches, long_side: 512}
  high: &high {<<: *patches, budget: 2500}
  original: &original {<<: *patches, long_side: 6000, budget: 10000}
  unresized: &unresized {<<: *patches, long_side: 65535}
  earlier-budget: &earlier-budget >-
    An earlier edition of OpenAI's guide gave this model a budget of 1,536 patches, not 6,144. Whether Azure
    followed the change is unverified.
  low-unstated: &low-unstated >-
    OpenAI states no limits for low detail on this model. It is counted as high detail; the low end is the 512 px
    of later models.
  # https://developers.openai.com/api/docs/guides/file-inputs
  pdf: &pdf
    dpi: 150
    charges_text: true
    doubts:
      - formula: {kind: flat, tokens: 0}
        why: >-
          OpenAI documents text plus an image of each page, but no rendering size (150 dpi is our assumption), and
          observed prompts were too small to hold the image. The low end is the text alone.

rules:
  - <<: *guide
    id: gpt-4o
    models: '(chat)?gpt-4o|gpt-4-(1|5|turbo|vision)'
    default: high
    levels:
      low: {kind: flat, tokens: 85}
      high: {<<: *tiles, base: 85, per_tile: 170}
    pdf: *pdf

  - <<: *guide
    id: gpt-4o-mini
    models: 'gpt-4o-mini'
    default: high
    levels:
      low: {kind: flat, tokens: 2833}
      high: {<<: *tiles, base: 2833, per_tile: 5667}
    pdf: *pdf

  - <<: *guide
    id: gpt-5
    models: 'gpt-5(-1)?(-chat)?'
    default: high
    levels:
      low: {kind: flat, tokens: 70}
      high: {<<: *tiles, base: 70, per_tile: 140}
    pdf: *pdf

  - <<: *guide
    id: o3
    models: 'o1(-pro)?|o3'
    default: high
    levels:
      low: {kind: flat, tokens: 75}
      high: {<<: *tiles, base: 75, per_tile: 150}
    pdf: *pdf

  - <<: *guide
    id: computer-use-preview
    models: 'computer-use'
    default: high
    levels:
      low: {kind: flat, tokens: 65}
      high: {<<: *tiles, base: 65, per_tile: 129}
    pdf: *pdf

  - <<: *guide
    id: gpt-image-1
    models: 'gpt-image-1'
    deprecated: true
    default: low-fidelity
    levels:
      low-fidelity: &image-1 {<<: *tiles, short_side: 512, base: 65, per_tile: 129}
      high-fidelity: {<<: *image-1, surcharge: [4160, 6240]}

  - <<: *guide
    id: gpt-6-astra
    models: 'gpt-6-astra'
    default: original
    levels: {low: *low, high: {<<: *high, long_side: 65535}, original: *unresized}
    pdf: *pdf

  - <<: *guide
    id: gpt-5.6
    models: 'gpt-5-6-(sol|terra|luna)'
    default: original
    levels: {low: *low, high: *high, original: *unresized}
    pdf: *pdf

  - <<: *guide
    id: gpt-5.5
    models: 'gpt-5-5'
    default: original
    levels: {low: *low, high: *high, original: *original}
    pdf: *pdf

  - <<: *guide
    id: gpt-5.4
    models: 'gpt-5-4(-mini|-nano)?'
    default: high
    levels: {low: {<<: *patches, budget: 6144}, high: *high, original: *original}
    notes: [On GPT-5.4 low detail can cost more than high. That is as documented.]
    pdf: *pdf

  - <<: *guide
    id: gpt-5.2
    models: 'gpt-5-2'
    default: high
    levels:
      low: &gpt-5-2 {<<: *patches, budget: 6144, multiplier: "1.2"}
      high: *gpt-5-2
    doubts: [{formula: {<<: *gpt-5-2, budget: 1536}, why: *earlier-budget}]
    pdf: *pdf

  - <<: *guide
    id: gpt-4.1-mini
    models: 'gpt-4-1-mini'
    default: high
    levels:
      low: &gpt-4-1-mini {<<: *patches, budget: 6144, multiplier: "1.62"}
      high: *gpt-4-1-mini
    doubts: [{formula: {<<: *gpt-4-1-mini, budget: 1536}, why: *earlier-budget}]
    pdf: *pdf

  # The multipliers below are from the guide's current edition, and the limits from an earlier one.
  - <<: *guide
    id: gpt-5-mini
    models: 'gpt-5-mini'
    deprecated: true
    default: high
    levels:
      low: &gpt-5-mini {<<: *patches, budget: 1536, multiplier: "1.2"}
      high: *gpt-5-mini
    doubts: [{details: [low], formula: {<<: *gpt-5-mini, long_side: 512}, why: *low-unstated}]
    pdf: *pdf

  - <<: *guide
    id: gpt-5-nano
    models: 'gpt-5-nano'
    deprecated: true
    default: high
    levels:
      low: &gpt-5-nano {<<: *patches, budget: 1536, multiplier: "1.5"}
      high: *gpt-5-nano
    doubts: [{details: [low], formula: {<<: *gpt-5-nano, long_side: 512}, why: *low-unstated}]
    pdf: *pdf

  - <<: *guide
    id: gpt-4.1-nano
    models: 'gpt-4-1-nano'
    deprecated: true
    default: high
    levels:
      low: &gpt-4-1-nano {<<: *patches, budget: 1536, multiplier: "2.46"}
      high: *gpt-4-1-nano
    doubts: [{details: [low], formula: {<<: *gpt-4-1-nano, long_side: 512}, why: *low-unstated}]
    pdf: *pdf

  - <<: *guide
    id: o4-mini
    models: 'o4-mini'
    deprecated: true
    default: high
    levels:
      low: &o4-mini {<<: *patches, budget: 1536, multiplier: "1.72"}
      high: *o4-mini
    doubts: [{details: [low], formula: {<<: *o4-mini, long_side: 512}, why: *low-unstated}]
    pdf: *pdf
