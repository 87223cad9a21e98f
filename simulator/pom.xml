<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>sluice</groupId>
    <artifactId>sluice</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>sluice-simulator</artifactId>
  <description>A virtual clock, network and faults around the real scheduler</description>

  <dependencies>
    <dependency>
      <groupId>sluice</groupId>
      <artifactId>sluice-actors</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
  </dependencies>
</project>
