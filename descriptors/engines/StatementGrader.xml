<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.ontology.statement_grader.StatementGrader</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>StatementGrader</name>
    <description>Scores an answer with the share of the required statements that it makes, or with 0 if a statement is incorrect.

Training determines only the label names. An incomplete answer needs review, since it may make the missing
statement in terms that the ontology does not list.</description>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.ontology"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>cas_pipeline.type.Target</type>
          <type>cas_pipeline.type.Statement</type>
          <type>cas_pipeline.type.Requirement</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Grade</type>
        </outputs>
        <inputSofas>
          <sofaName>target</sofaName>
        </inputSofas>
        <languagesSupported>
          <language>de</language>
          <language>en</language>
        </languagesSupported>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
  <externalResourceDependencies>
    <externalResourceDependency>
      <key>ontology</key>
      <description>The same ontology, for an engine that cannot run without one.</description>
      <optional>true</optional>
    </externalResourceDependency>
  </externalResourceDependencies>
</analysisEngineDescription>
