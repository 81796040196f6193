version: "3"

tasks:
  run:
    desc: Run the app from source (task run -- FILE)
    cmd: go run ./app/htmlclay {{.CLI_ARGS}}

  test:
    desc: Install what is missing, then run every check
    cmd: build/test.sh

  test:agents:
    desc: Run the four real agents against a mock model, off the network (task test:agents -- --project codex)
    cmd: build/test-agents.sh {{.CLI_ARGS}}

  test:windows:
    desc: Run under wine the Go tests that it can run (task test:windows -- ./server/atomicfile)
    cmd: build/test-windows.sh {{.CLI_ARGS}}

  lint:
    desc: Lint Go and browser code (task lint -- --fix)
    cmd: build/lint.sh {{.CLI_ARGS}}

  generate:
    desc: Rebuild the committed browser bundle
    cmds:
      - bash -c 'source build/tools.sh && npm_ready assets'
      - node assets/build.mjs

  icons:
    desc: Redraw the committed icons from their SVG sources
    cmd: build/icons.sh

  bench:
    desc: Measure the app end to end, in Chromium
    cmds:
      - build/setup.sh
      - cd app/e2e && node bench/run.mjs {{.CLI_ARGS}}

  package:
    desc: Build packages into build/out (task package -- linux windows macos)
    cmd: build/package.sh {{.CLI_ARGS}}
