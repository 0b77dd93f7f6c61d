# Builds every file of a release. docs/reference/releases.md says how to run it.
version: 2
project_name: rmguard

env:
  # The one address: the URL or folder that holds the newest release's files.
  - LOCATION={{ trimsuffix (envOrDefault "RELEASE_LOCATION" "") "/" }}
  # An empty value would let the user's go env file speak, so each has its default spelt out.
  - CGO_ENABLED=0
  - GOFLAGS=-mod=readonly
  - GOWORK=off
  - GOFIPS140=off

snapshot:
  version_template: '{{ trimprefix (envOrDefault "RELEASE_VERSION" .Tag) "v" }}'

before:
  hooks:
    - go run -trimpath ./scripts/stage --version v{{ .Version }}

builds:
  - &program
    id: rmguard-hook
    main: ./cmd/rmguard-hook
    binary: rmguard-hook
    goos: [darwin, linux, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=false]
    mod_timestamp: '315532800' # 1980-01-01, the earliest date that zip can store
    # The build id stays: the linker makes LC_UUID from it, and macOS starts no program without one.
    ldflags:
      - -s -w
      - -X 'rmguard/cmd/internal/release.Version=v{{ .Version }}'
      - -X 'rmguard/cmd/internal/release.Location={{ .Env.LOCATION }}'
  - <<: *program
    id: rmguard
    main: ./cmd/rmguard
    binary: rmguard
    hooks:
      post:
        # dist must be empty until the builds start, so one of them brings in what needs no packing.
        - '{{ if and (eq .Os "linux") (eq .Arch "amd64") }}cp -R bin/stage/loose/. dist{{ else }}true{{ end }}'

archives:
  - id: archive
    # The hook goes in as a file: two builds would stand in the order that they finished in.
    ids: [rmguard]
    name_template: rmguard_v{{ .Version }}_{{ .Os }}_{{ .Arch }}
    formats: [tar.gz]
    format_overrides: [{goos: windows, formats: [zip]}]
    builds_info: &executable {owner: root, group: root, mode: 0755, mtime: &date '1980-01-01T00:00:00Z'}
    files:
      - &hook {src: 'dist/rmguard-hook_{{ .Os }}_{{ .Arch }}_*/*', strip_parent: true, info: *executable}
      - &licence {src: LICENSE, info: &plain {owner: root, group: root, mode: 0644, mtime: *date}}
      - &notices {src: bin/stage/THIRD_PARTY_LICENSES, strip_parent: true, info: *plain}
  - id: npm-platform
    ids: [rmguard]
    name_template: npm-rmguard-{{ .Os }}-{{ .Arch }}-{{ .Version }}
    formats: [tgz]
    wrap_in_directory: package
    builds_info: *executable
    files:
      - *hook
      - *licence
      - *notices
      - {src: 'bin/stage/npm/{{ .Os }}_{{ .Arch }}/package.json', strip_parent: true, info: *plain}
  - id: npm-launcher
    meta: true
    name_template: npm-rmguard-{{ .Version }}
    formats: [tgz]
    wrap_in_directory: package
    files:
      - *licence
      - {src: README.md, info: *plain}
      - {src: bin/stage/npm/package.json, strip_parent: true, info: *plain}
      - {src: scripts/npm/rmguard.js, strip_parent: true, info: *executable}
  # A marketplace for Claude Code, with one plugin for every platform, so that synced settings hold on each.
  - id: claude-plugin
    meta: true
    name_template: rmguard_v{{ .Version }}_claude-plugin
    formats: [zip]
    files:
      - {src: bin/stage/plugin/marketplace.json, dst: .claude-plugin, <<: &text {strip_parent: true, info: *plain}}
      - {src: bin/stage/plugin/.gitattributes, <<: *text}
      - {src: bin/stage/plugin/plugin.json, dst: plugin/.claude-plugin, <<: *text}
      - {src: scripts/plugin/hooks.json, dst: plugin/hooks, <<: *text}
      - {src: cmd/internal/agents/skill/SKILL.md, dst: plugin/skills/rmguard, <<: *text}
      - {src: LICENSE, dst: plugin, <<: *text}
      - {src: bin/stage/THIRD_PARTY_LICENSES, dst: plugin, <<: *text}
      - {src: bin/stage/plugin/bin/*, dst: plugin/bin, <<: &programs {strip_parent: true, info: *executable}}
      - {src: dist/*_windows_amd64_*/*, dst: plugin/bin, <<: *programs}
      - {src: dist/*_darwin_amd64_*/*, dst: plugin/programs/darwin_amd64, <<: *programs}
      - {src: dist/*_darwin_arm64_*/*, dst: plugin/programs/darwin_arm64, <<: *programs}
      - {src: dist/*_linux_amd64_*/*, dst: plugin/programs/linux_amd64, <<: *programs}
      - {src: dist/*_linux_arm64_*/*, dst: plugin/programs/linux_arm64, <<: *programs}

# No package has a script: each user runs `rmguard install`, which copies the programs.
nfpms:
  - file_name_template: rmguard_v{{ .Version }}_{{ .Os }}_{{ .Arch }}
    formats: [deb, rpm]
    description: &description Hook for AI coding agents that refuses what could not be taken back, and saves the rest
    maintainer: The rmguard authors
    license: MIT
    section: utils
    mtime: *date
    rpm: {buildhost: localhost}
    contents:
      - {src: LICENSE, dst: /usr/share/doc/rmguard/copyright, file_info: *plain}
      - {src: bin/stage/THIRD_PARTY_LICENSES, dst: /usr/share/doc/rmguard/THIRD_PARTY_LICENSES, file_info: *plain}
      # By these, rmguard knows whose its programs are.
      - {dst: /usr/share/rmguard/deb, type: dir, packager: deb, file_info: *executable}
      - {dst: /usr/share/rmguard/rpm, type: dir, packager: rpm, file_info: *executable}

# A formula and not a cask: macOS quarantines a cask's programs, and these are not signed.
brews:
  - ids: [archive]
    # On GitHub, a release's files stay under its tag once there is a newer one.
    url_template: &url >-
      {{ or (envOrDefault "RELEASE_DOWNLOAD" "") (replace .Env.LOCATION "/releases/latest/download" (print "/releases/download/v" .Version))
      }}/{{ .ArtifactName }}
    homepage: &homepage '{{ trimsuffix .Env.LOCATION "/releases/latest/download" }}'
    description: *description
    license: MIT
    directory: Formula
    install: bin.install "rmguard", "rmguard-hook"
    caveats: 'To protect your agents, run: rmguard install'
    test: assert_match version.to_s, shell_output("#{bin}/rmguard version")
    repository: &nowhere {owner: none, name: none}
    skip_upload: true

# Scoop installs and updates from a manifest's URL, so it needs no bucket.
scoops:
  - ids: [archive]
    url_template: *url
    homepage: *homepage
    description: *description
    license: MIT
    repository: *nowhere
    skip_upload: true

checksum:
  name_template: SHA256SUMS
  extra_files: [{glob: bin/stage/loose/*}]

release:
  prerelease: auto
  footer: Built with {{ envOrDefault "GO_VERSION" "Go" }} and `RELEASE_LOCATION={{ .Env.LOCATION }}`.
  extra_files: [{glob: bin/stage/loose/*}, {glob: dist/scoop/rmguard.json}, {glob: dist/homebrew/Formula/rmguard.rb}]
