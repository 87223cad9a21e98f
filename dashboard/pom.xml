<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>sluice</groupId>
    <artifactId>sluice</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>sluice-dashboard</artifactId>
  <description>The HTTP port and the operator's page</description>

  <properties>
    <libraries>${project.build.directory}/libraries</libraries>
  </properties>

  <dependencies>
    <dependency>
      <groupId>sluice</groupId>
      <artifactId>sluice-telemetry</artifactId>
    </dependency>
    <dependency>
      <groupId>sluice</groupId>
      <artifactId>sluice-simulator</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>${libraries}</directory>
        <targetPath>sluice/dashboard/page/lib</targetPath>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <!-- The page's libraries: only the files that it loads. package.json names the same versions, for their types. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <execution>
            <phase>generate-resources</phase>
            <goals>
              <goal>unpack</goal>
            </goals>
          </execution>
        </executions>
        <configuration>
          <artifactItems>
            <artifactItem>
              <groupId>org.webjars.npm</groupId>
              <artifactId>preact</artifactId>
              <version>10.28.0</version>
              <includes>**/dist/preact.module.js,**/dist/hooks.module.js,**/LICENSE</includes>
              <outputDirectory>${libraries}/preact</outputDirectory>
              <fileMappers>
                <fileMapper implementation="org.codehaus.plexus.components.io.filemappers.FlattenFileMapper"/>
              </fileMappers>
            </artifactItem>
            <artifactItem>
              <groupId>org.mvnpm</groupId>
              <artifactId>htm</artifactId>
              <version>3.1.1</version>
              <includes>**/dist/htm.module.js,**/LICENSE</includes>
              <outputDirectory>${libraries}/htm</outputDirectory>
              <fileMappers>
                <fileMapper implementation="org.codehaus.plexus.components.io.filemappers.FlattenFileMapper"/>
              </fileMappers>
            </artifactItem>
            <artifactItem>
              <groupId>org.webjars.npm</groupId>
              <artifactId>uplot</artifactId>
              <version>1.6.30</version>
              <includes>**/uPlot.esm.js,**/uPlot.min.css,**/LICENSE</includes>
              <outputDirectory>${libraries}/uplot</outputDirectory>
              <fileMappers>
                <fileMapper implementation="org.codehaus.plexus.components.io.filemappers.FlattenFileMapper"/>
              </fileMappers>
            </artifactItem>
            <artifactItem>
              <groupId>org.webjars.npm</groupId>
              <artifactId>picocss__pico</artifactId>
              <version>2.1.1</version>
              <includes>**/pico.min.css,**/LICENSE.md</includes>
              <outputDirectory>${libraries}/pico</outputDirectory>
              <fileMappers>
                <fileMapper implementation="org.codehaus.plexus.components.io.filemappers.FlattenFileMapper"/>
              </fileMappers>
            </artifactItem>
          </artifactItems>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Drives Chromium. Builds that skip the tests, as the launcher's and the bundle's do, need not fetch it. -->
      <id>browser</id>
      <activation>
        <property>
          <name>!maven.test.skip</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>org.seleniumhq.selenium</groupId>
          <artifactId>selenium-chrome-driver</artifactId>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
