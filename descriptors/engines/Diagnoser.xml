<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.grading.diagnoser.Diagnoser</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>Diagnoser</name>
    <description>Diagnoses why an answer loses points, and lists the parts or phrases of the target that it lacks.

It uses evasions, conflicts, statements and the target's parts where other engines have written them. With a
rubric by criteria, it lists the criteria that are not met.</description>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.alignment"/>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.dkpro"/>
        <import name="cas_pipeline.typesystem.focus"/>
        <import name="cas_pipeline.typesystem.kinds"/>
        <import name="cas_pipeline.typesystem.lexicon"/>
        <import name="cas_pipeline.typesystem.meaning"/>
        <import name="cas_pipeline.typesystem.ontology"/>
        <import name="cas_pipeline.typesystem.rubric"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
          <type>cas_pipeline.type.Keyword</type>
          <type>cas_pipeline.type.TokenAlignment</type>
          <type>cas_pipeline.type.Grade</type>
        </inputs>
        <outputs>
          <feature>cas_pipeline.type.Grade:diagnosis</feature>
          <feature>cas_pipeline.type.Grade:missing</feature>
        </outputs>
        <inputSofas>
          <sofaName>target</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
