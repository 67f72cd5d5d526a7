--liquibase formatted sql
--changeset consumer:1
create table migrated (id int);
