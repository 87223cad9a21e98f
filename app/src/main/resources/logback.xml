<configuration>
  <!-- Standard output is for results. -->
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSX,UTC} %-5level ${sluice.process:-}%logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <!-- A command reports its own failure, in one line. Those that run for long raise this level. -->
  <logger name="sluice" level="ERROR"/>
  <!-- It warns at every connection that a unix socket has no keep-alive. -->
  <logger name="io.grpc.netty.shaded.io.netty.bootstrap" level="ERROR"/>
  <!-- It warns on a machine with only a loopback interface, as a container may be. -->
  <logger name="io.grpc.netty.shaded.io.netty.util.internal.MacAddressUtil" level="ERROR"/>
  <!-- They warn at each retry of a connection. Sluice logs who comes and goes; log-level = debug adds these. -->
  <logger name="org.apache.pekko" level="ERROR"/>
  <!-- It gives a stack trace for each message of a later release. WireSerializer says so once for each kind. -->
  <logger name="org.apache.pekko.remote.artery.Deserializer" level="OFF"/>
  <root level="WARN">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
