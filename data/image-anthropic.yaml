shared:
  claude: &claude
    source: https://platform.claude.com/docs/en/build-with-claude/vision
    checked: 2027-01-02
    sellers: [anthropic]
    max_side: 8000
    doubts:
      - {plus: 4, why: Anthropic's token counter has been seen to report 3 or 4 more than the patches for each image.}
    # https://platform.claude.com/docs/en/build-with-claude/pdf-support
    pdf:
      dpi: 300
      charges_text: true
      max_pages: 600
      doubts:
        - dpi: 150
          why: >-
            Anthropic does not publish the size of a page's image. It is taken at the model's cap, which one
            observation supports on the standard tier only; the low end is 150 dpi.

rules:
  - <<: *claude
    id: claude-high-resolution
    models: 'claude-((opus|sonnet|haiku|fable|mythos)-(4-[7-9]|[5-9](-\d)?)|(4-[7-9]|[5-9](-\d)?)-(opus|sonnet|haiku|fable))'
    levels:
      default: {kind: claude patches, patch: 28, long_side: 2576, budget: 4784}

  - <<: *claude
    id: claude-standard
    models: 'claude-((opus|sonnet|haiku)-[34](-[0-7])?|[34](-[0-7])?-(opus|sonnet|haiku))'
    levels:
      default: {kind: claude patches, patch: 28, long_side: 1568, budget: 1568}
