<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>sluice</groupId>
    <artifactId>sluice</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>sluice-filecoin</artifactId>
  <description>Filecoin's circuits, vanilla proof formats, public inputs and fixtures</description>

  <dependencies>
    <dependency>
      <groupId>sluice</groupId>
      <artifactId>sluice-groth16</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>org.bouncycastle</groupId>
      <artifactId>bcprov-jdk18on</artifactId>
    </dependency>
  </dependencies>
</project>
