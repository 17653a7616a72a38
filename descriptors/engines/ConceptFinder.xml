<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.ontology.concept_finder.ConceptFinder</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>ConceptFinder</name>
    <description>Marks the terms of the ontology's concepts and relations, so that 'ETCs' equals 'electron transport chain'.

It takes the longest match, in any inflection and after spelling correction. Without an ontology it writes nothing.</description>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.dkpro"/>
        <import name="cas_pipeline.typesystem.lexicon"/>
        <import name="cas_pipeline.typesystem.ontology"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:lemma</feature>
          <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.ConceptMention</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.RelationMention</type>
        </outputs>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
  <externalResourceDependencies>
    <externalResourceDependency>
      <key>ontology</key>
      <description>OWL as RDF/XML or Turtle, or a table of concepts, terms and facts. Empty unless one is bound.</description>
      <optional>true</optional>
    </externalResourceDependency>
  </externalResourceDependencies>
</analysisEngineDescription>
