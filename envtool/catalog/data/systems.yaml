# `bootstrap` settles the choices that apt would otherwise make among the essential packages.
- {name: debian12, family: debian, suite: bookworm, components: [main], python: "3.11", glibc: "2.36", bootstrap: [mawk, usr-is-merged], source: "https://www.debian.org/releases/bookworm/"}
- {name: debian13, family: debian, suite: trixie, components: [main], python: "3.13", glibc: "2.41", bootstrap: [mawk], source: "https://www.debian.org/releases/trixie/"}
- {name: ubuntu22.04, family: ubuntu, suite: jammy, components: [main, universe], python: "3.10", glibc: "2.35", bootstrap: [mawk], source: "https://releases.ubuntu.com/jammy/"}
- {name: ubuntu24.04, family: ubuntu, suite: noble, components: [main, universe], python: "3.12", glibc: "2.39", bootstrap: [mawk], source: "https://releases.ubuntu.com/noble/"}
