# A GitHub Actions workflow: two devices in four shards each, and one merged report. It assumes that
# gnomon is on the runner's path, and has not been run on the service.
on: [push, pull_request]
jobs:
  shard:
    runs-on: self-hosted
    strategy:
      fail-fast: false
      matrix:
        driver: [gl, vulkan]
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - run: >
          timeout 20m gnomon run --driver ${{ matrix.driver }}
          --baseline known/${{ matrix.driver }}.txt --shard ${{ matrix.shard }}/4 --out run
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: run-${{ matrix.driver }}-${{ matrix.shard }}
          path: run
  report:
    needs: shard
    if: always()
    runs-on: self-hosted
    steps:
      - run: rm -rf runs report
      - uses: actions/download-artifact@v4
        with:
          pattern: run-*
          path: runs
      - run: gnomon report merge runs/* --out report
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: report
