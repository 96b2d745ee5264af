# A GitLab pipeline: four shards and one merged report. CI_NODE_INDEX counts from 1, as --shard does.
# It assumes that gnomon is on the runner's path, and has not been run on the service.
stages: [test, report]
shard:
  stage: test
  parallel: 4
  script:
    - timeout 20m gnomon run --driver vulkan --baseline known/vulkan.txt
      --shard $CI_NODE_INDEX/$CI_NODE_TOTAL --out runs/$CI_NODE_INDEX
  artifacts:
    when: always
    paths: [runs]
report:
  stage: report
  when: always
  script:
    - gnomon report merge runs/* --out report
  artifacts:
    when: always
    paths: [report]
    reports:
      junit: report/junit.xml
