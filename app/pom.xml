<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>sluice</groupId>
    <artifactId>sluice</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>sluice-app</artifactId>
  <description>The sluice commands, settings, and the wiring of roles into a node</description>

  <dependencies>
    <dependency>
      <groupId>sluice</groupId>
      <artifactId>sluice-synth-node</artifactId>
    </dependency>
    <dependency>
      <groupId>sluice</groupId>
      <artifactId>sluice-gpu-node</artifactId>
    </dependency>
    <dependency>
      <groupId>sluice</groupId>
      <artifactId>sluice-gateway</artifactId>
    </dependency>
    <dependency>
      <groupId>sluice</groupId>
      <artifactId>sluice-simulator</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit-junit5</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.pekko</groupId>
      <artifactId>pekko-actor-testkit-typed_2.13</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
