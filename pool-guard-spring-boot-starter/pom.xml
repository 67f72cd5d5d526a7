<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.github.poolguard</groupId>
    <artifactId>pool-guard-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>pool-guard-spring-boot-starter</artifactId>
  <name>Pool Guard Starter</name>
  <description>The one dependency to add. It leaves out HikariCP, whose presence would change the pool that Spring Boot picks.</description>

  <dependencies>
    <dependency>
      <groupId>io.github.poolguard</groupId>
      <artifactId>pool-guard-autoconfigure</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-actuator</artifactId>
    </dependency>
  </dependencies>
</project>
