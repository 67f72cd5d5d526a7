<configuration>
  <include resource="org/springframework/boot/logging/logback/defaults.xml"/>
  <include resource="org/springframework/boot/logging/logback/console-appender.xml"/>
  <logger name="io.github.poolguard" level="INFO"/>
  <!-- Staged incidents fail requests by the hundred. -->
  <root level="OFF">
    <appender-ref ref="CONSOLE"/>
  </root>
</configuration>
